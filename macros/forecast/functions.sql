{# The days to forecast, or 0 when the forecast is off. #}
{% macro seg_forecast_days() %}
    {{ return((seg_setting("seg_forecast") or {"days": 0}).days) }}
{% endmacro %}

{# A number from 0 to 1 that a text alone decides, the same in every build and on every engine. #}
{% macro seg_forecast_draw(text) -%}
    {% set digits = "substr(md5(" ~ text ~ "), 1, 13)" %}
    {% if target.type == "duckdb" %} cast('0x' || {{ digits }} as bigint)
    {% else %} cast(conv({{ digits }}, 16, 10) as bigint)
    {% endif %} / power(16, 13)
{%- endmacro %}

{% macro seg_forecast_percent(share) -%}
    cast(cast(round(100 * {{ share }}) as bigint) as string) || '%'
{%- endmacro %}

{# The two Python models' tables, which are empty when the forecast is off. #}
{% macro seg_forecast_fits() %}
    {% set columns = {"is_backtest": "boolean", "parameters": "string", "problem": "string"} %}
    {{
        return(
            ref("int_seg__forecast_fits")
            if seg_forecast_days()
            else "(" ~ seg_no_rows(columns) ~ ")"
        )
    }}
{% endmacro %}

{% macro seg_forecast_scores() %}
    {% set columns = dict(seg_forecast_columns(), is_backtest="boolean") %}
    {{
        return(
            ref("int_seg__forecast_scores")
            if seg_forecast_days()
            else "(" ~ seg_no_rows(columns) ~ ")"
        )
    }}
{% endmacro %}

{# A query of seg_forecasts for the SQL half. It has no rows on Postgres. #}
{% macro seg_select_forecasts() %}
    {% if seg_runs_python() %} select * from {{ ref("seg_forecasts") }}
    {% else %} {{ seg_no_rows(seg_forecast_columns()) }}
    {% endif %}
{% endmacro %}

{% macro seg_forecast_columns() %}
    {{
        return(
            {
                "customer_id": "string",
                "purchase_probability": "double",
                "expected_purchases": "double",
                "expected_revenue": "double",
                "expected_year_revenue": "double",
            }
        )
    }}
{% endmacro %}
