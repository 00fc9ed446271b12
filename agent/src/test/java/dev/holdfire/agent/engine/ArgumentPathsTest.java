package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.holdfire.agent.CapturedLog;
import dev.holdfire.agent.config.PathSyntax;
import dev.holdfire.agent.engine.model.ArgumentPath;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentPathsTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  private final Bench bench = new Bench("");

  private record Line(String sku, long addedAt) {}

  private record Order(String id, String shop, List<Line> lines, Map<String, Object> notes) {
    Order(String id, String shop, Line... lines) {
      this(id, shop, List.of(lines), Map.of());
    }
  }

  @Test
  void aKeyIsFoundInRecordsMapsOptionalsAndJson() {
    Tool tool = tool("order.id", "");

    assertThat(
            List.of(
                Map.of("order", new Order("7", "a")),
                Map.of("order", Optional.of(Map.of("id", 7))),
                Json.valueOf("{\"order\": {\"id\": 7}}"),
                "{\"order\": {\"id\": \"7\"}}"))
        .allSatisfy(given -> assertThat(tool.callersKey(new Object[] {given})).isEqualTo("7"));
    assertThat(log.text()).isEmpty();
  }

  @Test
  void thePartsOfAKeyCannotRunTogether() {
    Tool tool = tool("shop id", "");

    assertThat(tool.callersKey(new Object[] {new Order("7", "a")})).isEqualTo("a:7");
    assertThat(digest(tool, new Order("b:c", "a")))
        .isNotEqualTo(digest(tool, new Order("c", "a:b")));
  }

  @Test
  void aKeyThatLacksAPartIsNoKeyAndItsOtherPartsStillCount() {
    Tool tool = tool("shop id", "shop");

    assertThat(tool.callersKey(new Object[] {new Order(null, "a")})).isNull();
    assertThat(digest(tool, new Order(null, "a")))
        .isEqualTo(digest(tool, new Order(null, "a")))
        .isNotEqualTo(digest(tool, new Order(null, "b")));
    assertThat(log.text()).isEmpty();
  }

  @Test
  void aMisspeltKeyIsReportedAndMergesNothingEvenInAnIncidentalArgument() {
    Tool tool = bench.tool(Tool.Kind.MUTATING).key(paths("ID")).incidental(0).build();

    assertThat(digest(tool, new Order("1", "a"))).isNotEqualTo(digest(tool, new Order("2", "a")));
    assertThat(log.text())
        .containsOnlyOnce("The path ID in the key setting of the tool tool matched nothing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"lines.addedAt", "lines[*].addedAt", "lines.*.addedAt", "lines[0].addedAt"})
  void anIncidentalPartIsLeftOutAndItsNeighboursAreNot(String path) {
    Tool tool = tool("", path);

    assertThat(digest(tool, new Order("1", "a", new Line("tea", 1))))
        .isEqualTo(digest(tool, new Order("1", "a", new Line("tea", 2))))
        .isNotEqualTo(digest(tool, new Order("1", "a", new Line("jam", 1))))
        .isNotEqualTo(digest(tool, new Order("2", "a", new Line("tea", 1))));
    assertThat(log.text()).isEmpty();
  }

  @Test
  void aMemberThatIsLeftOutCountsAsOneThatIsAbsent() {
    Tool tool = tool("", "a[trace.id]");

    assertThat(digest(tool, Json.valueOf("{\"a\": {\"trace.id\": 1, \"b\": 2}}")))
        .isEqualTo(digest(tool("", ""), Map.of("a", Map.of("b", new BigDecimal(2)))));
  }

  @Test
  void aMisspeltIncidentalPathIsReportedAndChangesNoDigest() {
    Order order = new Order("1", "a", new Line("tea", 1));

    assertThat(digest(tool("", "lines.added"), order)).isEqualTo(digest(tool("", ""), order));
    assertThat(log.text()).contains("The path lines.added in the incidental setting");
  }

  @Test
  void aPartThatRefersBackDoesNotBringInWhatIsLeftOut() {
    Tool tool = tool("", "at");

    assertThat(digest(tool, new Cart(1))).isEqualTo(digest(tool, new Cart(2)));
  }

  @Test
  void aListThatContainsItselfIsReadOnce() {
    List<Object> list = new ArrayList<>();
    list.addAll(List.of(list, list, list, Map.of("id", "7")));

    assertThat(tool("id", "").callersKey(new Object[] {list})).isEqualTo("7");
    assertThat(digest(tool("", "id"), list)).isEqualTo(digest(tool("", "id"), list));
  }

  @Test
  void shownValuesAreShortTextsByPath() {
    Tool tool =
        bench.tool(Tool.Kind.MUTATING).show(paths("id shop lines.sku lines[1] notes.gift")).build();
    Order order = new Order("7", "x".repeat(5_000), new Line("tea", 1), new Line("jam", 2));

    assertThat(tool.shown(new Object[] {order}))
        .containsExactly(
            entry("id", "7"),
            entry("shop", "x".repeat(197) + "..."),
            entry("lines.sku", "[\"tea\",\"jam\"]"),
            entry("lines[1]", "{\"addedAt\":2,\"sku\":\"jam\"}"));
    assertThat(log.text()).contains("The path notes.gift in the show setting");
  }

  @ParameterizedTest
  @ValueSource(strings = {".a", "a.", "a..b", "a[", "a[]", "a[0]b", "*", "a.getId()", "a/b"})
  void whatIsNoPathIsRefused(String text) {
    assertThatThrownBy(() -> PathSyntax.steps(text)).hasMessageContaining("order.lines[0].sku");
  }

  @SuppressWarnings("UnusedVariable")
  private static final class Cart {
    final List<Cart> owners = List.of(this);
    final long at;

    Cart(long at) {
      this.at = at;
    }
  }

  private Tool tool(String key, String incidental) {
    Tool.Builder tool = bench.tool(Tool.Kind.MUTATING).key(paths(key));
    paths(incidental).forEach(tool::incidental);
    return tool.build();
  }

  private static List<ArgumentPath> paths(String written) {
    return Arrays.stream(written.split(" "))
        .filter(path -> !path.isEmpty())
        .map(path -> ArgumentPath.inJson(path, 0))
        .toList();
  }

  private static Digest digest(Tool tool, Object argument) {
    Object[] arguments = {argument};
    return CallIdentity.of("", 0, tool, tool.callersKey(arguments), null, arguments).digest();
  }
}
