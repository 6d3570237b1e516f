site: archive.org
start_urls: [https://archive.org/details/movies]
pages:
  - url: '/details/movies(?:\?page=\d+)?'
  - url: '/details/[^@].*'
    fields:
      title:
        - css: 'h1 [itemprop=name]'
        - css: 'meta[property="og:title"]'
          keep: '^(.+?) : '
      uploadedBy:
        - css: '.item-upload-info__uploader-name'
        - anchor: Uploaded by
      category:
        - anchor: Categories
      hits:
        - css: '[itemprop=userInteractionCount]'
