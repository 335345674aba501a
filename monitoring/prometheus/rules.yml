# Servers that share a store give the same figures, so each rule takes the maximum over them.
groups:
  - name: skep
    rules:
      - alert: SkepDown
        expr: up{job="skep"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Skep at {{ $labels.instance }} does not answer, so nothing is being scheduled there."

      - alert: SkepPipelineFailing
        expr: max by (pipeline) (skep_pipeline_failing) == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} has failed or been late since it last completed a period."

      - alert: SkepPipelineLate
        expr: max by (pipeline) (skep_pipeline_late_periods) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} has {{ $value }} period(s) past their deadline."

      - alert: SkepPipelineBroken
        expr: max by (pipeline) (skep_pipeline_broken) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }} is not scheduled, because its definition has a mistake. Run skep validate."

      - alert: SkepScheduleDelayed
        expr: max by (pipeline) (skep_pipeline_schedule_delay_seconds) > 1800
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }} last started {{ $value | humanizeDuration }} after its time."

      - alert: SkepTaskTimedOut
        expr: max by (pipeline, task, kind) (increase(skep_task_timeouts_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}.{{ $labels.task }} was ended by a {{ $labels.kind }} within the last hour."

      - alert: SkepTaskNearTimeout
        expr: max by (pipeline, task) (skep_task_duration_seconds / skep_task_timeout_seconds) > 0.8
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}.{{ $labels.task }} took {{ $value | humanizePercentage }} of its timeout."

      - alert: SkepTaskNearMemoryLimit
        expr: max by (pipeline, task) (skep_task_peak_memory_bytes / skep_task_memory_limit_bytes) > 0.85
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}.{{ $labels.task }} used {{ $value | humanizePercentage }} of its memory limit."

      - alert: SkepTaskSkewed
        expr: max by (pipeline, task) (skep_task_skew_ratio) > 10
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.pipeline }}.{{ $labels.task }} is skewed. skep doctor names the key."

      - alert: SkepManyRejects
        expr: max by (pipeline, task) (increase(skep_task_rows_rejected_total[1d]) / increase(skep_task_rows_read_total[1d])) > 0.1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}.{{ $labels.task }} rejected {{ $value | humanizePercentage }} of its rows within a day."
