package dev.holdfire.agent.engine.model;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that drops its oldest entry when it is full, so that a long-lived owner cannot grow. */
public final class BoundedMap<K, V> extends LinkedHashMap<K, V> {
  public static final int LIMIT = 1_000;
  private static final long serialVersionUID = 1L;

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > LIMIT;
  }
}
