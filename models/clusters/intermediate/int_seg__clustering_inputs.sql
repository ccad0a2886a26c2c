-- Python opens the names that are given here, and the refs that make them order the build.
-- depends_on: {{ ref("int_seg__accepted_input") }}
{% set clusterings, columns, given_names = [], [], [] %}
{% for name, clustering in seg_setting("seg_clusterings").items() %}
    {% set relation_name = (
        seg_relation_name("seg_clusterings." ~ name, clustering)
        if seg_source_name(clustering)
        else ref("seg_customer_features").render()
    ) %}
    {% set names = seg_clustering_columns(clustering) %}
    {% do clusterings.append({"name": name, "columns": names, "relation_name": relation_name}) %}
    {% for number, text in clustering.names.items() %}
        {% do given_names.append({"clustering": name, "cluster_id": number | int, "name": text}) %}
    {% endfor %}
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

{# This row may itself be read under --defer. Its own store is then the deferred one. #}
{% set store = seg_node("int_seg__fits") if execute and clusterings else {} %}
{% set deferred_store = (store.defer_relation or store).relation_name %}
{% set deferred_owner = (seg_node("seg_build").defer_relation or seg_node("seg_build")).schema if execute %}
{% set erased = ref("int_seg__erased_ids").render() if var("seg_erased", none) else none %}
{% if erased and not clusterings %}
-- depends_on: {{ ref("int_seg__erased_fits") }}
{% endif %}

select
    {{ seg_text(tojson(clusterings)) }} as clusterings,
    {{ seg_text(tojson({"columns": columns, "names": given_names})) }} as listing,
    {{ seg_as_text(seg_text(erased)) }} as erased_table,
    {{ seg_text(seg_owner()) }} as owner,
    -- A store has one possible owner where its schema is named after that owner's, as by default.
    {{ this.schema == seg_owner() ~ "_seg_internal" }} as is_sole_owner,
    {{ seg_text(deferred_store or "") }} as deferred_store,
    {{ seg_text(deferred_owner or "") }} as deferred_owner
