package dev.holdfire.agent.cli.scan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A library that can repeat a call.
 *
 * @param origins the jars that have it
 * @param obstacle why it is not protected, if it is not
 */
record Library(String name, Role role, List<String> origins, @Nullable String obstacle) {
  enum Role {
    RETRY,
    CLIENT,
    FRAMEWORK
  }
}
