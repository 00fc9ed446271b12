package dev.holdfire.agent.weave;

import java.util.List;

/**
 * Support for one library. If a class that it names is loaded and a hook matches nothing there,
 * that class is left alone and the library is reported once as not protected.
 */
public interface Integration {
  /** As the log names it. */
  String library();

  List<Hook> hooks();
}
