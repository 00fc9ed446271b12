package dev.holdfire.agent.engine;

import java.util.LinkedHashMap;
import java.util.Map;

/** The entries last added, as many as a thread, retry or run may keep however long it lives. */
final class Newest<K, V> extends LinkedHashMap<K, V> {
  static final int LIMIT = 1_000;
  private static final long serialVersionUID = 1L;

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > LIMIT;
  }
}
