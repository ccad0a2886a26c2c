with
    candidates as (
        {{
            seg_findings(
                "selection",
                {
                    "k": "int",
                    "inertia": "double",
                    "silhouette": "double",
                    "is_estimated": "boolean",
                    "reason": "string",
                },
            )
        }}
    )

select
    clustering,
    item.k,
    item.inertia,
    item.silhouette,
    item.is_estimated,
    item.reason is not null as is_chosen,
    item.reason
from candidates
order by clustering, item.k
