package dev.holdfire.agent.weave.site;

import java.util.List;

/**
 * What a woven call site must know of its advice. It travels in the library's class file as text.
 *
 * @param advice the binary name of the advice's class
 * @param maySkip whether the advice can run in place of the method that it is around
 * @param unchanged the parameter to return if the advice cannot run, or {@link #NONE} where a
 *     default value leaves the library as it was
 * @param replaced the name of the method whose call the advice replaces, or empty
 */
public record AdviceCall(
    String advice, Pairing pairing, boolean maySkip, int unchanged, String replaced) {
  public static final int NONE = -1;

  /** Advice that runs however a method ends undoes what its partner did as the method began. */
  public enum Pairing {
    ALONE,
    OPENS,
    CLOSES
  }

  public String encode() {
    return String.join(
        " ",
        advice,
        pairing.name(),
        Boolean.toString(maySkip),
        Integer.toString(unchanged),
        replaced);
  }

  static AdviceCall decode(String text) {
    List<String> words = List.of(text.split(" ", -1));
    return new AdviceCall(
        words.get(0),
        Pairing.valueOf(words.get(1)),
        Boolean.parseBoolean(words.get(2)),
        Integer.parseInt(words.get(3)),
        words.get(4));
  }
}
