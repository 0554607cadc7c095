#!/usr/bin/env bash
# Moves the blog of blog.sql out of MySQL. Each post's comments become columns of its row.
# Usage: examples/blog.sh HOST:PORT USER DATA_FOLDER, with any password in BASALT_JDBC_PASSWORD.
set -euo pipefail
basalt=${BASALT:-$(dirname "$0")/../basalt}

"$basalt" import jdbc "jdbc:mysql://$1/basalt_blog_example" --user "$2" --data "$3" \
  --from posts --child comments --table blog --family post

# What took a join is now one get.
echo "get 'blog', '1'" | "$basalt" shell --data "$3"
