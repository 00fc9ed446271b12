package dev.holdfire.agent.weave;

import java.util.List;
import java.util.Map;

/**
 * Support for one library. If a class that it names is loaded and a hook matches nothing there,
 * that class is left alone and the library is reported once as not protected.
 */
public interface Integration {
  /** As the log names it. */
  String library();

  List<Hook> hooks();

  /** What its {@link Hook.InJdk} advice calls, by name. */
  default Map<String, Hook.Handler> handlers() {
    return Map.of();
  }
}
