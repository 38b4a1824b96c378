hiredis_dep = dependency('hiredis')

slicing_sources = files('estimate.c', 'slicing.c')

cluster_sources = slicing_sources + files(
  'answer.c',
  'worker.c',
  'dispatcher.c',
  'job.c',
  'link.c',
  'message.c',
  'order.c',
  'redis.c',
  'shipment.c',
  'survey.c',
)
