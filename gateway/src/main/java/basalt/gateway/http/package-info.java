/** HTTP as the pages see it: a {@link Route} takes a {@link Request} and fills a {@link Reply}. */
@NullMarked
package basalt.gateway.http;

import org.jspecify.annotations.NullMarked;
