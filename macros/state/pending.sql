{# Stored rows that are written before a build is known to succeed. They come in sets that share a
`key` column, and each set has one head row, which has no customer. A pending set stands beside the
confirmed one that it is to replace, and its `pending_after` holds the id that seg_build had then.
The store is an ancestor of seg_build, so a new id there means that a build (or its retry) ended well
upon the set. The next run of the store then confirms it, and otherwise drops it. A set without a
`build_id` is never confirmed. #}
{# Whether this run builds every public table in full. dbt retry does not say what it selects. #}
{% macro seg_is_whole_build() %}
    {% set unselected = [] %}
    {% for table in seg_public_tables() + ["seg_build"] if "model.segmentation." ~ table not in selected_resources %}
        {% do unselected.append(table) %}
    {% endfor %}
    {{ return(seg_is_building() and not seg_is_empty_run() and not unselected) }}
{% endmacro %}

{# The id that seg_build holds, or an empty text. A dropped table may have recorded a build, and a
list that may have been sent must not be drawn again, so that counts as a new id. #}
{% macro seg_last_build_id() %}
    {% set build = seg_built_relation("seg_build", defers=false) %}
    {% if build %}
        {{ return(run_query("select build_id from " ~ build).columns[0] | join) }}
    {% endif %}
    {% set records = seg_read_runs(seg_node("int_seg__accepted_input")) if execute else {} %}
    {{ return("dropped" if records.get(seg_owner() ~ ".seg_build", {}).settings else "") }}
{% endmacro %}

{# The first columns of a pending row. `counts` is SQL for whether it may be confirmed. #}
{% macro seg_pending_columns(counts="true") %}
    1 as format_version,
    {{ seg_text(seg_owner()) }} as owner,
    {{ seg_order_source() == "demo" }} as is_demo,
    case when {{ counts }} then {{ seg_text(invocation_id) }} end as build_id,
    {{ seg_text(seg_last_build_id()) }} as pending_after
{% endmacro %}

{# In a from clause: this model's last rows, with this owner's pending sets confirmed or dropped.
Erased people leave every owner's rows, and what the demo stored gives way to real input. #}
{% macro seg_settled(columns, key) %}
    {% set stored = seg_stored(
        dict(is_demo="boolean", build_id="string", pending_after="string", **columns)
    ) %}
    {% set owner = seg_text(seg_owner()) %}
    {% set is_recorded = "build_id is not null and pending_after <> " ~ seg_text(
        seg_last_build_id()
    ) %}
    (
        select
            format_version,
            owner,
            is_demo,
            build_id,
            case when owner <> {{ owner }} then pending_after end as pending_after,
            {{ columns | join(", ") }}
        from {{ stored }} as stored
        left join
            (select customer_id as erased_id from {{ ref("int_seg__erased_ids") }}) as erased
            on customer_id = erased_id
        where
            erased_id is null
            and (
                owner <> {{ owner }}
                or {{ seg_is_in_effect(stored, key, is_recorded) }}
                and (not is_demo or {{ seg_order_source() == "demo" }})
            )
    )
{% endmacro %}

{# A query for this owner's rows of a store, as they will stand if this build ends well. #}
{% macro seg_current(store, key) %}
    {% set rows = "(select * from " ~ store ~ ")" %}
    select *
    from {{ rows }} as stored
    where
        owner = {{ seg_text(seg_owner()) }}
        and {{ seg_is_in_effect(rows, key, "build_id is not null and pending_after is not null") }}
{% endmacro %}

{% macro seg_is_in_effect(rows, key, is_new) %}
    (
        {{ is_new }}
        or pending_after is null
        and {{ key }} not in (
            select {{ key }}
            from {{ rows }} as heads
            where owner = {{ seg_text(seg_owner()) }} and customer_id is null and {{ is_new }}
        )
    )
{% endmacro %}
