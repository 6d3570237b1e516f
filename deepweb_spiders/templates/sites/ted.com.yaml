site: ted.com
start_urls: [https://www.ted.com/talks]
pages:
  - url: '/talks/\w.*'
    fields:
      title:
        - css: 'meta[property="og:title"]'
          keep: '^(.+?)(?: \| (?:Video on )?TED(?:\.com| Talk)?)?$'
      uploadedBy:
        - css: 'meta[name=author]'
        - '"presenterDisplayName":"((?:[^"\\]|\\.)+)"'
      hits:
        - '"viewed(?:Count|_count)":\s*(\d+)'
  - url: '/talks/?(?:\?page=\d+)?'
