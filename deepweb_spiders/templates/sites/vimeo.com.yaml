site: vimeo.com
start_urls: [https://vimeo.com/watch]
pages:
  - url: '/(?:channels/[\w-]+/|groups/[\w-]+/videos/|video/)?\d+(?:[/?].*)?'
    fields:
      uploadedBy:
        - css: '[itemprop=author] [itemprop=name]'
        - json: owner.display_name
        - json: video.owner.name
      category:
        - json: categories_config.categories.name
      description:
        - json: clip.description
  - url: '/(?:watch|categories/[\w/-]+|channels/[\w-]+)(?:/page:\d+)?'
