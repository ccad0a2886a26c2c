{% set fields = {
    "component": "int",
    "feature": "string",
    "loading": "double",
    "explained_variance": "double",
    "explained_variance_ratio": "double",
} %}

with loadings as ({{ seg_findings("loadings", fields) }})

select clustering {% for field in fields %}, item.{{ field }} {% endfor %}
from loadings
order by clustering, item.component, item.feature
