package dev.holdfire.agent.engine.served;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request as its server shows it. */
public interface Incoming {
  /** The HTTP method, or the name of another protocol. */
  String method();

  /** The path without its query, or the name of the procedure or tool. */
  String path();

  /** Each value of a header or an entry of metadata, in whatever case its name is written. */
  List<String> header(String name);

  Collection<String> headerNames();

  /** Whether its headers stay as they are until its answer ends, so that they can be read late. */
  default boolean keepsHeaders() {
    return false;
  }

  /** Whom the server itself has authenticated so far. It may be asked until the answer ends. */
  default @Nullable String principal() {
    return null;
  }
}
