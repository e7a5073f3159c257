/** What the fence guards share: a read stamps the resource, and a write needs that stamp. */
@NullMarked
package dev.locktrial.fence;

import org.jspecify.annotations.NullMarked;
