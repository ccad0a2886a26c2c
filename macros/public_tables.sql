{# The public tables but seg_build, which is built and published after them. #}
{% macro seg_public_tables() %}
    {{
        return(
            [
                "seg_customers",
                "seg_order_facts",
                "seg_rfm_customers",
                "seg_rfm_cutoffs",
                "seg_rfm_segments",
                "seg_reconciliation",
                "seg_input_profile",
                "seg_rfm_history",
                "seg_rfm_transitions",
                "seg_rfm_backtest",
                "seg_cluster_labels",
                "seg_cluster_points",
                "seg_cluster_sample",
                "seg_clusters",
                "seg_cluster_evaluation",
                "seg_cluster_selection",
                "seg_cluster_profiles",
                "seg_cluster_breakdown",
                "seg_cluster_centroids",
                "seg_features",
                "seg_feature_correlations",
                "seg_pca",
                "seg_dendrogram",
            ]
        )
    }}
{% endmacro %}
