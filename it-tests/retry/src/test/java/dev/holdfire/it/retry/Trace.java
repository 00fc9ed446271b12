package dev.holdfire.it.retry;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a library told its listeners and then its caller, so that two runs can be compared. */
final class Trace {
  private final List<String> events = new CopyOnWriteArrayList<>();

  void add(String event) {
    events.add(event);
  }

  /** Makes the call, and gives all events, of which its ending is the last. */
  List<String> of(Callable<?> call) {
    try {
      add("returned " + call.call());
    } catch (Exception error) {
      add("threw " + classes(error));
    }
    return List.copyOf(events);
  }

  static String classes(Throwable error) {
    String name = error.getClass().getSimpleName();
    return error.getCause() == null ? name : name + " < " + classes(error.getCause());
  }
}
