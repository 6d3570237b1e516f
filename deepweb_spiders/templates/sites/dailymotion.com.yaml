site: dailymotion.com
start_urls: [https://www.dailymotion.com/]
pages:
  - url: '/(?:embed/)?video/\w.*'
    fields:
      title:
        - css: 'meta[property="og:title"]'
          keep: '(?i)^(.+?)(?: - (?:vid[eéií]\w* dailymotion|dailymotion(?: vid\w+)?))?$'
      uploadedBy:
        - css: '.owner a[rel=author]'
        - json: owner.screenname
      hits:
        - css: '.video_views_value'
      category:
        - '"channel":\s*"([a-z]+)"'
