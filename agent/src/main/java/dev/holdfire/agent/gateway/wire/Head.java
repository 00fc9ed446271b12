package dev.holdfire.agent.gateway.wire;

import org.jspecify.annotations.Nullable;

/** The status and headers of an HTTP response. */
public record Head(int status, Headers headers) {
  public static Head of(int status, @Nullable String contentType) {
    return new Head(status, Headers.NONE.with(Headers.CONTENT_TYPE, contentType));
  }
}
