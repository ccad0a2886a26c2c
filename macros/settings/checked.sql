{% macro seg_stop(message) %} {{ exceptions.raise_compiler_error(message) }} {% endmacro %}

{# dbt prints a warning with nothing to mark it as one. #}
{% macro seg_warn(message) %}
    {% do exceptions.warn("Segmentation WARNING: " ~ message) %}
{% endmacro %}

{% macro seg_refuse(name, rule, value) %}
    {% set shown = (
        tojson(value) if value is string or value is boolean or value is none else value
    ) %}
    {{ seg_stop(name ~ " must " ~ rule ~ "; got " ~ shown) }}
{% endmacro %}

{# A value with its defaults filled in, or an error. A rule allows its `words`, and whatever its
`kind` allows; `any` leaves the check to Python.
 `keys` is a dict with fixed keys; `entries` keeps only the keys that are given.
`also` names a macro for the rules that span several keys. #}
{% macro seg_checked(name, value, rule) %}
    {% set value = rule.get("default") if value is none else value %}
    {% if value is none or rule.kind == "any" or value in rule.get("words", []) %}
        {{ return(value) }}
    {% endif %}

    {% if value is string and modules.re.search(
        "[{][{]\\s*(ref|source|env_var|var|target)\\b", value
    ) %}
        {{
            seg_stop(
                name
                ~ " holds "
                ~ value
                ~ ", but dbt does not render Jinja inside a dict or a list."
                ~ " Write the plain name, as in model: orders or source: shop.orders. For a value"
                ~ " from the environment, let the shell fill it in under --vars."
            )
        }}
    {% elif rule.kind not in ["keys", "entries"] %}
        {% set reading = seg_read_value(value, rule) %}
        {% if not reading.is_valid %}
            {% set allowed = (
                rule.get("words", [])
                | map("tojson")
                | list + ([reading.wanted] if reading.wanted else [])
            ) %}
            {{ seg_refuse(name, "be " ~ allowed | join(" or "), value) }}
        {% endif %}
        {{ return(reading.value) }}
    {% endif %}

    {% if value is not mapping %} {{ seg_refuse(name, "be a dict", value) }} {% endif %}
    {% set rules = rule.get("keys") or dict.fromkeys(value, rule.each) %}
    {% for key in value if key not in rules %}
        {{ seg_refuse(name, "have keys among " ~ rules | join(", "), key) }}
    {% endfor %}
    {% set checked = {} %}
    {% for key in (rules if rule.kind == "keys" else value) %}
        {% set given = {} if rule.kind == "entries" and value[key] is none else value.get(key) %}
        {% do checked.update({key | string: seg_checked(name ~ "." ~ key, given, rules[key])}) %}
    {% endfor %}
    {% if rule.also %} {% do rule.also(name, checked) %} {% endif %}
    {{ return(checked) }}
{% endmacro %}
