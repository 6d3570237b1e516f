site: youtube.com
start_urls: [https://www.youtube.com/]
pages:
  - url: '/(?:watch\?(?:.*&)?v=|shorts/|live/).+'
    fields:
      uploadedBy:
        - '"ownerChannelName":\s*"((?:[^"\\]|\\.)+)"'
        - '"author":\s*"((?:[^"\\]|\\.)+)"'
        - '\\"author\\":\\"(.+?)\\"'
        - css: '.yt-user-info a, a.yt-user-name, #watch-uploader-info a.author'
      hits:
        - '<meta itemprop="interactionCount" content="(\d+)"'
        - '"viewCount":\s*"(\d+)"'
        - css: '.watch-view-count, #watch-view-count'
      uploadedTime:
        - '<meta itemprop="(?:datePublished|uploadDate)" content="([^"]+)"'
        - '"publishDate":\s*"([^"]+)"'
        - css: '#eow-date'
      category:
        - '<meta itemprop="genre" content="([^"]+)"'
        - '"category":\s*"((?:[^"\\]|\\.)+)","publishDate"'
        - css: '#eow-category a'
      description:
        - '"shortDescription":\s*"((?:[^"\\]|\\.)+)"'
        - css: '#eow-description'
      durationSeconds:
        - '<meta itemprop="duration" content="([^"]+)"'
        - '"(?:lengthSeconds|length_seconds)":\s*"?(\d+)'
      numOfComments:
        - '"commentCount":\{"simpleText":"([^"]+)"'
        - '>All Comments</strong>\s*\(([\d,]+)\)'
