-- Python opens the names that are given here, and the refs that make them order the build.
-- depends_on: {{ ref("int_seg__accepted_input") }}
{% set clusterings, columns = [], [] %}
{% for name, clustering in seg_setting("seg_clusterings").items() %}
    {% set relation_name = (
        seg_relation_name("seg_clusterings." ~ name, clustering)
        if seg_has_source(clustering)
        else ref("seg_rfm_customers").render()
    ) %}
    {% set names = seg_clustering_columns(clustering) %}
    {% do clusterings.append({"name": name, "columns": names, "relation_name": relation_name}) %}
    {% for feature in names %}
        {% do columns.append(
            dict(
                clustering=name,
                feature=feature,
                position=loop.index,
                is_feature=feature in clustering.features,
            )
        ) %}
    {% endfor %}
{% endfor %}

{# A store has one possible owner where its schema is named after that owner's, as by default. #}
{% set store = graph.nodes.get("model.segmentation.int_seg__fits") if execute %}
{% set deferred_store = store.defer_relation if store %}
{% set deferred_build = seg_node("seg_build").defer_relation if store %}
{% set erased = ref("int_seg__erased_ids").render() if var("seg_erased", none) else none %}
{% if erased and not clusterings %}
-- depends_on: {{ ref("int_seg__erased_fits") }}
{% endif %}

select
    {{ seg_text(tojson(clusterings)) }} as clusterings,
    {{ seg_text(tojson({"columns": columns})) }} as listing,
    {{ seg_as_text(seg_text(erased)) }} as erased_table,
    {{ seg_text(seg_owner()) }} as owner,
    {{ this.schema == seg_owner() ~ "_seg_internal" }} as is_sole_owner,
    {{ seg_as_text(seg_text(deferred_store.relation_name if deferred_store else none)) }}
    as deferred_store,
    {{ seg_as_text(seg_text(deferred_build.schema if deferred_build else none)) }} as deferred_owner
