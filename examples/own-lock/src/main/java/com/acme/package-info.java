/** What a user of Locktrial might write. */
@NullMarked
package com.acme;

import org.jspecify.annotations.NullMarked;
