-- A small blog as MySQL holds it. blog.sh moves it.
DROP DATABASE IF EXISTS basalt_blog_example;
CREATE DATABASE basalt_blog_example CHARACTER SET utf8mb4;
USE basalt_blog_example;

CREATE TABLE posts (id INT PRIMARY KEY, title TEXT NOT NULL, body TEXT, published DATE);
CREATE TABLE comments (
  id INT PRIMARY KEY,
  post_id INT NOT NULL,
  body TEXT NOT NULL,
  FOREIGN KEY (post_id) REFERENCES posts (id)
);

INSERT INTO posts VALUES
  (1, 'Row keys', 'Choose them for your reads.', '2026-01-05'),
  (2, 'A draft', NULL, NULL);
INSERT INTO comments VALUES (10, 1, 'What about hot spots?'), (11, 1, 'Lead with a hash.');
