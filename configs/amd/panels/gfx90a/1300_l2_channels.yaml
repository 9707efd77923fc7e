# Made from unified.yaml by stallscope amd-split. Edit that file.
Panel Config:
  id: 1300
  title: L2 channels
  metrics_description:
    ::_1: Addresses are dealt out over the channels, so one with a far larger share
      of the requests than the others points to a contended address or to a stride
      of a large power of two.
  data source:
  - metric_table:
      id: 1301
      title: Requests to each channel (counts per normal unit)
      header:
        metric: Channel
        load: Share (%)
        hits: Hit rate (%)
        reads: Reads
        writes: Writes
        atomics: Atomics
      metric:
        ::_1:
          load: AVG(100 * RATIO(TCC_REQ[::_1], TCC_REQ_sum))
          hits: AVG(100 * RATIO(TCC_HIT[::_1], TCC_HIT[::_1] + TCC_MISS[::_1]))
          reads: AVG(RATIO(TCC_READ[::_1], $denom))
          writes: AVG(RATIO(TCC_WRITE[::_1], $denom))
          atomics: AVG(RATIO(TCC_ATOMIC[::_1], $denom))
        placeholder_range:
          ::_1: $total_l2_chan
  - metric_table:
      id: 1302
      title: Requests from each channel to memory (counts per normal unit)
      header:
        metric: Channel
        reads: Reads
        writes: Writes
        read_latency: Read latency (cycles)
        write_latency: Write latency (cycles)
      metric:
        ::_1:
          reads: AVG(RATIO(TCC_EA_RDREQ[::_1], $denom))
          writes: AVG(RATIO(TCC_EA_WRREQ[::_1], $denom))
          read_latency: AVG(RATIO(TCC_EA_RDREQ_LEVEL[::_1], TCC_EA_RDREQ[::_1]))
          write_latency: AVG(RATIO(TCC_EA_WRREQ_LEVEL[::_1], TCC_EA_WRREQ[::_1]))
        placeholder_range:
          ::_1: $total_l2_chan
