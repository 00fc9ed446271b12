package dev.holdfire.agent.weave.hook;

import java.util.List;
import java.util.Map;
import net.bytebuddy.description.type.TypeDescription;

/**
 * Support for one library. If a class that it names is loaded and a hook matches nothing there,
 * that class is left alone and the library is reported once as not protected.
 */
public interface Integration {
  /** As the log names it. */
  String library();

  List<Hook> hooks();

  /** False for a version of the class that is another integration's, or needs no hook. */
  default boolean appliesTo(TypeDescription hooked) {
    return true;
  }

  /** True if it only serves other integrations and repeats no call, so that scan leaves it out. */
  default boolean isAuxiliary() {
    return false;
  }

  /** What its {@link Hook.InJdk} advice calls, by name. */
  default Map<String, Hook.Handler> handlers() {
    return Map.of();
  }
}
