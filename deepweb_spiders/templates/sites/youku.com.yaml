site: youku.com
start_urls: [https://www.youku.com/]
pages:
  - url: '/v_show/id_.+'
    fields:
      title:
        - css: h1.title
          keep: '^(?:视频[:：]\s*)?(.+)'
        - '<title>(.+?)[—-]\s*(?:在线播放|高清完整正版)'
      uploadedBy:
        - css: a.userName
      category:
        - css: '.crumbs a'
          keep: '^(.+?)(?:频道)?$'
      description:
        - css: '#text_long'
        - css: '#text_short'
      durationSeconds:
        - 'videoSeconds\s*=\s*(?:Math\.round\()?([\d.]+)'
        - 'seconds:\s*["'']([\d.]+)'
  - url: '/v_showlist/.+'
