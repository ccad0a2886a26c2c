{# The rule for seg_clusterings. #}
{% macro seg_clusterings_rule() %}
    {% set source = seg_source_keys() %}
    {% set k = {"kind": "whole", "range": [2, 200], "words": ["auto"]} %}
    {% set kmeans = {
        "k": dict(k, default="auto"),
        "k_range": {"kind": "span", "range": k.range, "default": [2, 12]},
    } %}
    {% set agglomerative = {
        "k": dict(k, words=["auto", "gap"]),
        "linkage": {
            "words": ["ward", "centroid", "median", "single", "average", "complete"],
            "default": "ward",
        },
        "distance_threshold": {"kind": "positive"},
    } %}
    {% set dbscan = {
        "eps": {"kind": "positive", "words": ["auto"], "default": "auto"},
        "min_samples": {
            "kind": "whole",
            "range": [1, 10000],
            "words": ["auto"],
            "default": "auto",
        },
    } %}
    {% set algorithms = {
        "kmeans": {"kind": "keys", "keys": kmeans},
        "agglomerative": {"kind": "keys", "keys": agglomerative},
        "dbscan": {"kind": "keys", "keys": dbscan},
    } %}
    {% set clustering = dict(
        source,
        id={"kind": "text", "default": "customer_id"},
        features={"kind": "names", "default": ["recency_days", "frequency", "monetary"]},
        describe={"kind": "names", "default": []},
        log={"kind": "names", "words": ["auto"], "default": "auto"},
        scale={"kind": "flag", "default": true},
        pca={"kind": "whole", "range": [1, 200]},
        exclude_outliers={"kind": "flag", "default": true},
        refit={"kind": "flag", "default": true},
        algorithms={
            "kind": "entries",
            "keys": algorithms,
            "default": dict.fromkeys(algorithms),
        },
    ) %}
    {{
        return(
            {
                "kind": "entries",
                "each": {"kind": "keys", "keys": clustering, "also": seg_check_clustering},
                "default": {"rfm": {}},
            }
        )
    }}
{% endmacro %}

{% macro seg_check_clustering(name, clustering) %}
    {{ seg_check_one_of(name, clustering, ["path", "model", "table"], is_required=false) }}
    {% for key in ["features", "algorithms"] if not clustering[key] %}
        {{ seg_refuse(name ~ "." ~ key, "not be empty", clustering[key]) }}
    {% endfor %}
    {% for column in clustering.describe if column in clustering.features %}
        {{
            seg_refuse(
                name ~ ".describe",
                "not repeat a feature, since features are described too",
                column,
            )
        }}
    {% endfor %}
    {% for column in clustering.log if clustering.log != "auto" and column not in clustering.features %}
        {{
            seg_refuse(
                name ~ ".log", "list features (" ~ clustering.features | join(", ") ~ ")", column
            )
        }}
    {% endfor %}

    {% set tree = clustering.algorithms.get("agglomerative") %}
    {% if tree %}
        {{
            seg_check_one_of(
                name ~ ".algorithms.agglomerative",
                tree,
                ["k", "distance_threshold"],
                is_required=false,
            )
        }}
        {% do tree.update(k=tree.k or (none if tree.distance_threshold else "auto")) %}
    {% endif %}
{% endmacro %}
