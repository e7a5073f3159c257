package dev.locktrial.engine;

import dev.locktrial.spi.Reply;
import org.jspecify.annotations.Nullable;

/** How a request to the store ended: with a reply or a failure. */
record Answer(long sentAt, @Nullable Reply reply, @Nullable Throwable failure) {}
