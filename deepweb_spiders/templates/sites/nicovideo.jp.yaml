site: nicovideo.jp
start_urls: [https://www.nicovideo.jp/ranking]
pages:
  - url: '/watch/\w.*'
    fields:
      hits:
        - json: video.count.view
      numOfComments:
        - json: video.count.comment
      uploadedBy:
        - json: owner.nickname
          keep: '^(.+?)(?: さん)?$'
      category:
        - json: genre.label
  - url: '/ranking(?:/[\w/]+)?(?:\?.*)?'
