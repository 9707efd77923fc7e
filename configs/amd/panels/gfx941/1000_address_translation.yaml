# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 1000
  title: Address translation
  metrics_description:
    Translation hit rate: Falls when a compute unit touches many pages at once, as
      gathers over a large array do.
    Translations: Every vector memory access needs one before the cache is searched.
    Translation misses: Each adds a trip to the shared translation cache, or a page
      walk, to its access.
    Misses per thousand instructions: How often a memory instruction pays for that;
      sorting indices or using larger pages lowers it.
    Permission misses: The page was known, but not for this kind of access; expect
      0.
  data source:
  - metric_table:
      id: 1001
      title: First-level translation cache
      header:
        metric: Metric
        avg: Avg
        min: Min
        max: Max
        unit: Unit
      metric:
        Translation hit rate:
          avg: AVG(100 * RATIO(TCP_UTCL1_TRANSLATION_HIT_sum, TCP_UTCL1_REQUEST_sum))
          min: MIN(100 * RATIO(TCP_UTCL1_TRANSLATION_HIT_sum, TCP_UTCL1_REQUEST_sum))
          max: MAX(100 * RATIO(TCP_UTCL1_TRANSLATION_HIT_sum, TCP_UTCL1_REQUEST_sum))
          unit: '%'
        Translations:
          avg: AVG(RATIO(TCP_UTCL1_REQUEST_sum, $denom))
          min: MIN(RATIO(TCP_UTCL1_REQUEST_sum, $denom))
          max: MAX(RATIO(TCP_UTCL1_REQUEST_sum, $denom))
          unit: (requests + $normUnit)
        Translation misses:
          avg: AVG(RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, $denom))
          min: MIN(RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, $denom))
          max: MAX(RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, $denom))
          unit: (requests + $normUnit)
        Misses per thousand instructions:
          avg: AVG(1000 * RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, TA_TOTAL_WAVEFRONTS_sum))
          min: MIN(1000 * RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, TA_TOTAL_WAVEFRONTS_sum))
          max: MAX(1000 * RATIO(TCP_UTCL1_TRANSLATION_MISS_sum, TA_TOTAL_WAVEFRONTS_sum))
          unit: misses
        Permission misses:
          avg: AVG(RATIO(TCP_UTCL1_PERMISSION_MISS_sum, $denom))
          min: MIN(RATIO(TCP_UTCL1_PERMISSION_MISS_sum, $denom))
          max: MAX(RATIO(TCP_UTCL1_PERMISSION_MISS_sum, $denom))
          unit: (requests + $normUnit)
