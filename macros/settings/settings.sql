{% macro seg_version() %} {{ return("0.2.0") }} {% endmacro %}

{# The one way to read a setting: checked, with its defaults filled in. #}
{% macro seg_setting(name) %}
    {% if not execute %} {% do seg_keep_tables() %} {% endif %}
    {% set rule = seg_setting_rules()[name] %}
    {% set rule = rule if rule is mapping else rule() %}
    {% set default = (
        none
        if seg_runs_python()
        else {"seg_clusterings": {}, "seg_forecast": false}.get(name)
    ) %}
    {% set value = var(name, none) %}
    {{ return(seg_checked(name, default if value is none else value, rule)) }}
{% endmacro %}

{% macro seg_settings() %}
    {% set settings = {} %}
    {% for name in seg_setting_rules() %}
        {% do settings.update({name: seg_setting(name)}) %}
    {% endfor %}
    {% do seg_check_together(settings) %}
    {# These settings are published, and a campaign's condition may name someone who is erased. #}
    {% for campaign in (settings.seg_campaigns or {}).values() if settings.seg_erased and campaign.where %}
        {% do campaign.update(where="md5 " ~ local_md5(campaign.where)) %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}

{# The settings that ask for the Python half. The YAML of int_seg__settings has the same rule. #}
{% macro seg_python_settings() %}
    {% set names = [] %}
    {% for input in seg_inputs().values() if input.reader %}
        {% do names.append(input.setting if var(input.setting, none) else "the demo") %}
    {% endfor %}
    {% for name in ["seg_clusterings", "seg_forecast", "seg_export_path"] if seg_setting(name) %}
        {% do names.append(name) %}
    {% endfor %}
    {{ return(names | unique | list) }}
{% endmacro %}

{# Whether models are being built, and not only parsed or compiled. #}
{% macro seg_is_building() %}
    {{ return(execute and flags.WHICH in ["build", "run"]) }}
{% endmacro %}

{# Whether this is `dbt build --empty`, which reads no rows and must store and publish nothing. #}
{% macro seg_is_empty_run() %}
    {{ return(invocation_args_dict.get("empty") is true) }}
{% endmacro %}
