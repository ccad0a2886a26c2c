{# The public tables but seg_build, which is built and published after them. #}
{% macro seg_public_tables() %}
    {% set sql_half = [
        "seg_customers",
        "seg_order_facts",
        "seg_customer_features",
        "seg_segment_products",
        "seg_cohorts",
        "seg_rfm_customers",
        "seg_rfm_cutoffs",
        "seg_rfm_segments",
        "seg_reconciliation",
        "seg_input_profile",
        "seg_rfm_history",
        "seg_rfm_transitions",
        "seg_rfm_backtest",
        "seg_segment_changes",
        "seg_campaign_members",
        "seg_campaign_recipients",
        "seg_campaign_results",
    ] %}
    {% set python_half = [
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
        "seg_forecasts",
        "seg_forecast_backtest",
        "seg_forecast_evaluation",
    ] %}
    {{ return(sql_half + (python_half if seg_runs_python() else [])) }}
{% endmacro %}

{% macro seg_runs_python() %} {{ return(target.type != "postgres") }} {% endmacro %}
