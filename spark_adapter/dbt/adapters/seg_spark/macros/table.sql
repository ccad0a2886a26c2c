{# A table on Spark that is built beside the last one and then swapped in. dbt-spark's own drops the
last table first, so a failure would lose it, and the store of fits could not read itself. #}
{% materialization table, adapter = "seg_spark", supported_languages = ["sql", "python"] %}
    {# A host's own SQL models may set partitions, locations or formats, which dbt-spark knows. #}
    {% if model.package_name != "segmentation" and model.language == "sql" %}
        {{ return(materialization_table_spark()) }}
    {% endif %}

    {% set table = this.incorporate(type="table") %}
    {% set next = table.incorporate(path={"identifier": table.identifier ~ "__next"}) %}
    {% set last = table.incorporate(path={"identifier": table.identifier ~ "__last"}) %}

    {# Tidy up after a build that failed, or was killed between the two renames. #}
    {% if load_cached_relation(last) and not load_cached_relation(table) %}
        {% do adapter.rename_relation(last, table) %}
    {% endif %}
    {% for leftover in [next, last] %}
        {% do drop_relation_if_exists(load_cached_relation(leftover)) %}
    {% endfor %}
    {% set existing = load_cached_relation(table) %}

    {{ run_hooks(pre_hooks) }}

    {% set view = table.schema ~ "__" ~ table.identifier %}
    {% set query = compiled_code if model.language == "sql" else "select * from " ~ view %}
    {% if model.language == "python" %}
        {% set ending = "\nmodel(dbtObj(spark.table), spark).createOrReplaceTempView(%r)" % view %}
        {% call statement("python", language="python") -%}
            {{ compiled_code ~ ending }}
        {%- endcall %}
    {% elif config.get("contract").enforced %}
        {% do get_assert_columns_equivalent(query) %} {% set query = get_select_subquery(query) %}
    {% endif %}

    {% do run_query(seg_create_empty_table(next, query)) %}
    {% call statement("main") %} insert into {{ next }} {{ query }}
    {% endcall %}

    {% if existing %} {% do adapter.rename_relation(existing, last) %} {% endif %}
    {% do adapter.rename_relation(next, table) %}
    {% if existing %} {% do adapter.drop_relation(last) %} {% endif %}

    {% do apply_grants(table, config.get("grants"), should_revoke=false) %}
    {{ run_hooks(post_hooks) }}
    {{ return({"relations": [table]}) }}
{% endmaterialization %}

{# A table for the query's rows. Descriptions go in now: adding them later takes a statement each.
Spark calls a timestamp with a zone by the plain name, which in this session would make one without. #}
{% macro seg_create_empty_table(relation, query) %}
    {% set columns = [] %}
    {% for column in get_column_schema_from_query(query) %}
        {% set description = model.columns.get(column.name, {}).get("description") %}
        {% do columns.append(
            segmentation.seg_identifier(column.name)
            ~ " "
            ~ {"timestamp": "timestamp_ltz"}.get(column.dtype, column.dtype)
            ~ (" comment " ~ segmentation.seg_text(description) if description else "")
        ) %}
    {% endfor %}
    {{
        return(
            "create table %s (%s) using parquet comment %s"
            % (relation, columns | join(", "), segmentation.seg_text(model.description))
        )
    }}
{% endmacro %}
