{# The reasons to distrust a result, from the columns of seg_cluster_evaluation's steps. #}
{% macro seg_evaluation_note() %}
    concat_ws(
        ' ',
        problem,
        case when found.is_k_lowered then 'There are fewer distinct rows than the k asked for.' end,
        case
            when noise_share > 0.5
            then
                'Mostly noise: '
                || cast(round(100 * noise_share) as int)
                || '% of customers are in no cluster.'
        end,
        case
            when largest_share > 0.85
            then
                'One giant cluster holds '
                || cast(round(100 * largest_share) as int)
                || '% of customers.'
        end,
        case
            when tiny_count = 1
            then 'One cluster holds under 1% of customers.'
            when tiny_count > 1
            then tiny_count || ' clusters each hold under 1% of customers.'
        end,
        case
            when found.left_out_share > 0.2
            then
                'The fit left out '
                || cast(round(100 * found.left_out_share) as int)
                || '% of customers, for gaps or as outliers; see seg_features.'
        end,
        case
            when found.stability < 0.6
            then 'Unstable: fits on resamples disagree about who belongs together.'
        end,
        'These numbers under names match no cluster: ' || idle_numbers || '.',
        'A mere split by ' || found.split_feature || ': little else tells the clusters apart.',
        case
            when status = 'fitted' and found.stale_choices is not null
            then found.stale_choices || ' To choose again, build with --full-refresh.'
        end
    )
{% endmacro %}
