models:
  - name: int_seg__clustering_inputs
    description: One row that says where each clustering's customers and stored fits are, and lists its columns and given names.
    config: {materialized: table}

  - name: raw_seg__features
    description: One row for each clustering and customer, with column i in number_i or text_i.
    config: &python_half
      materialized: table
      enabled: &has_clusterings "{{ (target.type != 'postgres' and var('seg_clusterings', none) != {}) | as_bool }}"

  - name: int_seg__fits
    description: Stored state. One fitted model for each owner, clustering and algorithm.
    config: *python_half

  - name: int_seg__erased_fits
    description: Takes the place of int_seg__fits when there is no clustering, to erase people from it.
    config:
      materialized: table
      alias: int_seg__fits
      enabled: >-
        {{ (true if target.type != 'postgres' and var('seg_clusterings', none) == {}
          and var('seg_erased', none) else false) | as_bool }}
      # Nothing rebuilds these now, and they hold customers.
      post_hook:
        - "drop table if exists {{ this.replace_path(identifier='raw_seg__features') }}"
        - "drop table if exists {{ this.replace_path(identifier='int_seg__labelled_points') }}"

  - name: int_seg__fits_in_use
    description: The stored fits that serve this build.
    config: {enabled: *has_clusterings}

  - name: int_seg__labelled_points
    description: One row for each clustering, algorithm and customer.
    config: *python_half

  - name: int_seg__members
    description: Each customer's features beside each of their labels, and once more with no algorithm, for all customers.

  - name: int_seg__cluster_rules
    description: Each cluster's rule, measured on all of today's customers.
    config: *python_half

  - name: int_seg__cluster_sizes
    description: Each cluster's members and their money, added up.
    config: {materialized: table}

  - name: int_seg__value_counts
    description: How many members of each cluster, and how many of all customers, hold each value of each column.
    config: {materialized: table}

  - name: int_seg__number_stats
    description: The figures of each numeric column, for each cluster and for all customers.
    config: {materialized: table}

  - name: int_seg__feature_stats
    description: Each clustering's columns, with their figures over all of its customers.
    config: {materialized: table}

  - name: int_seg__fitted_features
    description: The features that a cluster can be named after.

  - name: int_seg__number_traits
    description: How far each cluster stands from all customers on each numeric feature, in deviations and in words.

  - name: int_seg__text_traits
    description: The text values that most of a cluster holds, and how unusual that is, in deviations and in words.

  - name: int_seg__cluster_names
    description: A name for each cluster, from the traits that most set it apart.
    config: {materialized: table}
