# The demo's video site. Its port varies, so the patterns are paths and the command gives the start.
site: 127.0.0.1
pages:
  - url: '/(new)?(\?page=\d+)?'
  - url: '/watch/\w+'
    collection: videos
    fields:
      title: '<h1[^>]*>(.+?)</h1>'
      uploadedBy: {css: .uploader}
      uploadedTime: {css: .date}
      category: {anchor: 'Category:'}
      hits: '<span class="views">([\d,]+) views'
      numOfComments: {css: .comments}
      description: {xpath: '//div[@class="description"]'}
      originatedAt: {anchor: 'Source:'}
      durationSeconds: {anchor: 'Length:'}
      thumbnail: {css: 'video::attr(poster)'}
      tags: {css: a.tag}
