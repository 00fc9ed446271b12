package dev.holdfire.it.adoption;

import static dev.holdfire.it.harness.Fork.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.Holdfire;
import dev.holdfire.IdempotencyKey;
import dev.holdfire.KeyReuseException;
import dev.holdfire.Mutating;
import dev.holdfire.ProbeResult;
import dev.holdfire.ReadOnly;
import dev.holdfire.WriteReport;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.langchain4j.agent.tool.Tool;

/** {@code holdfire.tool.<name>.<option>} sets what an annotation could, and overrides one. */
class ToolOptionsIT extends RuleCase {
  private static final String HERE = "dev.holdfire.it.adoption.ToolOptionsIT$";
  private static final String SETTINGS =
      ("mutating=" + HERE + "Plain," + HERE + "Twin," + HERE + "Mistaken,")
          + "tool.byName.key=order,tool.byIndex.key=1,"
          + "tool.stamped.incidental=at, 2,"
          + "tool.upsert.idempotent=true,tool.upsert.max-attempts=4,"
          + "tool.append.match-arguments=false,"
          + "tool.rejected.not-applied-on=java.io.UncheckedIOException,"
          + "tool.probed.probe=exists,"
          + "tool.first.name=shared,tool.second.name=shared,tool.shared.dedupe=1h,"
          + ("tool." + HERE + "Twin#append.mode=off,")
          + "tool.Billing.Charge-V2.idempotent=false,tool.lookUp.max-attempts=2,"
          + "tool.rekeyed.key=,tool.rekeyed.dedupe=0s,"
          + "tool.model_name.mode=observe,"
          + "tool.mistaken.key=nobody,tool.mistaken.incidental=7,tool.mistaken.probe=nowhere";

  @ForkedTest(settings = SETTINGS)
  void aKeyIsNamedByParameterOrIndex() {
    Plain plain = new Plain();
    String key = unique();

    assertThat(plain.byName(1, key)).isEqualTo(plain.byName(1, key));
    assertThat(plain.byIndex(1, key)).isEqualTo(plain.byIndex(1, key));
    assertThat(plain.byName(1, unique())).isNotEqualTo(plain.byName(1, key));
    assertThatThrownBy(() -> plain.byName(2, key)).isInstanceOf(KeyReuseException.class);
  }

  @ForkedTest(bothWays = true, settings = SETTINGS)
  void incidentalParametersAreNoPartOfTheCall() {
    assertThat(runs(text -> new Plain().stamped(text, unique(), unique())))
        .isEqualTo(guarded(AS_A_WRITE));
    assertThat(runs(text -> new Plain().stamped(unique(), text, text))).isEqualTo(AS_NO_TOOL);
  }

  @ForkedTest(settings = SETTINGS)
  void theOptionsOfAWriteApply() {
    Plain plain = new Plain();

    assertThat(runs(plain::upsert)).isEqualTo(4);
    assertThat(runs(plain::append)).isEqualTo(5);
    assertThat(runs(plain::rejected)).isEqualTo(3);
  }

  @ForkedTest(settings = SETTINGS)
  void aProbeSettlesARuledWrite() {
    String order = unique();
    assertThatThrownBy(() -> new Plain().probed(order)).hasMessageContaining("lost");

    assertThat(new Plain().probed(order)).isEqualTo("found " + order);
  }

  @ForkedTest(settings = SETTINGS)
  void aNewNameMakesTwoMethodsOneToolAndTakesOptionsItself() {
    String order = unique();

    assertThat(new Plain().first(order)).isEqualTo(new Plain().second(order));
  }

  @ForkedTest(settings = SETTINGS)
  void theClassTellsTwoToolsOfOneNameApart() {
    assertThat(Holdfire.explain(catchThrowable(() -> new Plain().append(unique())))).hasSize(1);
    assertThat(Holdfire.explain(catchThrowable(() -> new Twin().append(unique())))).isEmpty();
  }

  @ForkedTest(settings = SETTINGS)
  void settingsOverrideAnnotations() {
    Annotated tools = new Annotated();
    String key = unique();

    assertThat(runs(tools::charge)).isEqualTo(AS_A_WRITE);
    assertThat(runs(tools::lookUp)).isEqualTo(2);
    assertThat(tools.rekeyed(key)).isNotEqualTo(tools.rekeyed(key));
  }

  @ForkedTest(settings = SETTINGS)
  void aFrameworksToolGoesByTheNameThatTheModelSees() {
    assertThat(runs(new Annotated()::offered)).isEqualTo(AS_NO_TOOL);
    assertThat(Holdfire.explain(catchThrowable(() -> new Annotated().offered(unique()))))
        .extracting(WriteReport::tool)
        .containsExactly("model_name");
  }

  @ForkedTest(settings = SETTINGS)
  void aSettingThatDoesNotFitItsMethodIsNamedAndTheToolIsStillGuarded() {
    assertThat(runs(new Mistaken()::mistaken)).isEqualTo(AS_A_WRITE);
    assertThat(Fork.log()).contains("key=nobody", "incidental=7", "-parameters", "\"nowhere\"");
  }

  static class Plain {
    public String byName(int amount, String order) {
      return unique();
    }

    public String byIndex(int amount, String order) {
      return unique();
    }

    public void stamped(String text, String at, String trace) {
      send(text);
    }

    public void upsert(String row) {
      send(row);
    }

    public void append(String row) {
      send(row);
    }

    public void rejected(String row) {
      send(row);
    }

    public String probed(String order) {
      return send(order);
    }

    public ProbeResult exists(String order) {
      return ProbeResult.applied("found " + order);
    }

    public String first(String order) {
      return unique();
    }

    public String second(String order) {
      return unique();
    }
  }

  static class Twin {
    public void append(String row) {
      send(row);
    }
  }

  static class Mistaken {
    public void mistaken(String row) {
      send(row);
    }
  }

  static class Annotated {
    @Mutating(name = "billing.charge-v2", idempotent = true)
    void charge(String order) {
      send(order);
    }

    @ReadOnly(maxAttempts = 4)
    void lookUp(String order) {
      send(order);
    }

    @Mutating(dedupe = "1h")
    String rekeyed(@IdempotencyKey String key) {
      return unique();
    }

    @Tool(name = "model_name")
    @Mutating
    void offered(String title) {
      send(title);
    }
  }
}
