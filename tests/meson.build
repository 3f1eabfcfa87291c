subdir('unit')
# A timing means nothing under a sanitizer.
if get_option('b_sanitize') == 'none'
  subdir('bench')
endif
subdir('fuzz')
