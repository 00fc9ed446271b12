package dev.holdfire.it.http;

import java.io.IOException;

/** A real client with its pool, behind the one operation that the shared cases need. */
interface Client extends AutoCloseable {
  /** Reads the whole answer, and returns its status, whatever that is. */
  int send(Request request) throws Exception;

  @Override
  default void close() throws IOException {}
}
