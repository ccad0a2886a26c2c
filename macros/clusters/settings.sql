{# The rule for seg_clusterings. The library checks the keys that shape only the fit. #}
{% macro seg_clusterings_rule() %}
    {% set fit_keys = [
        "log",
        "scale",
        "pca",
        "exclude_outliers",
        "weights",
        "distance",
        "refit",
        "algorithms",
    ] %}
    {% set keys = dict(
        seg_source_keys(),
        id={"kind": "text", "words": [false], "default": "customer_id"},
        features={"kind": "names", "default": ["recency_days", "frequency", "monetary"]},
        describe={"kind": "names", "default": []},
        names={"kind": "entries", "each": {"kind": "text"}, "default": {}},
        **dict.fromkeys(fit_keys, {"kind": "any"})
    ) %}
    {% set clustering = {"kind": "keys", "keys": keys, "also": seg_check_clustering} %}
    {{ return({"kind": "entries", "each": clustering, "default": {"rfm": {}}}) }}
{% endmacro %}

{% macro seg_check_clustering(name, clustering) %}
    {% do seg_check_source(name, clustering, is_required=false) %}
    {% if not clustering.features %}
        {% do seg_refuse(name ~ ".features", "not be empty", []) %}
    {% endif %}
    {% for number in clustering.names if not modules.re.fullmatch("-1|[1-9][0-9]{0,8}", number) %}
        {% do seg_refuse(name ~ ".names", "have cluster numbers as its keys", number) %}
    {% endfor %}
    {% for column in clustering.describe if column in clustering.features %}
        {% set rule = "not repeat a feature, since features are described too" %}
        {% do seg_refuse(name ~ ".describe", rule, column) %}
    {% endfor %}
{% endmacro %}
