package dev.holdfire.agent.telemetry.joined;

import org.jspecify.annotations.Nullable;

/** How class loaders are related. Null is the bootstrap loader. */
final class Loaders {
  private Loaders() {}

  /** How many parents up from the loader the ancestor is. Negative if it is none. */
  static int steps(@Nullable ClassLoader loader, @Nullable ClassLoader ancestor) {
    int steps = 0;
    for (ClassLoader level = loader; level != ancestor; level = level.getParent()) {
      if (level == null) {
        return -1;
      }
      steps++;
    }
    return steps;
  }
}
