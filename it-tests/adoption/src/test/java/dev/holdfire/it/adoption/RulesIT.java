package dev.holdfire.it.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.langchain4j.agent.tool.Tool;
import java.io.File;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.function.LongConsumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang.mutable.MutableInt;
import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.retry.support.RetryTemplate;

/** Which methods a rule reaches, and which of several wins. */
class RulesIT extends RuleCase {
  private static final String HERE = "dev.holdfire.it.adoption.RulesIT.";
  private static final String RULES =
      "mutating="
          + (HERE + "Orders#create*,")
          + (HERE + "Orders#audit,")
          + (HERE + "Orders#put(String, int),")
          + (HERE + "Whole,")
          + (HERE + "Sender#send,")
          + (HERE + "Store#save,")
          + (HERE + "Leaf#inherited*,")
          + (HERE + "Mixed#*,")
          + (HERE + "Tied#*Order,")
          + (HERE + "Upper#call,")
          + (HERE + "Annotated#read,")
          + (HERE + "Proxied*#*,")
          + "*#publishEverywhere,"
          + "java.util.function.LongConsumer#accept,"
          + "tool:create_ticket,tool:mcp_write,tool:renamed,tool:spring_*,"
          + "org.apache.commons.io.FileUtils#writeStringToFile(File,String,Charset,boolean),"
          + "org.apache.commons.lang.mutable.MutableInt#add(int),"
          + "read-only="
          + (HERE + "Mixed#get*,")
          + (HERE + "Tied#get*,")
          + (HERE + "Lower#call,")
          + (HERE + "Annotated#write,")
          + "tool.writeStringToFile.dedupe=1h,tool.writeStringToFile.incidental=append,"
          + "tool.add.dedupe=1h";

  @ForkedTest(bothWays = true, settings = RULES)
  void aPatternCoversTheMethodsThatItNames() {
    Orders orders = new Orders();

    assertThat(runs(orders::createOrder)).isEqualTo(guarded(AS_A_WRITE));
    assertThat(runs(Orders::createAll)).isEqualTo(guarded(AS_A_WRITE));
    assertThat(runs(orders::recreate)).isEqualTo(AS_NO_TOOL);
  }

  @ForkedTest(settings = RULES)
  void aPrivateMethodNeedsItsWholeName() {
    assertThat(runs(new Orders()::createDraft)).isEqualTo(AS_NO_TOOL);
    assertThat(runs(new Orders()::audit)).isEqualTo(AS_A_WRITE);
  }

  @ForkedTest(settings = RULES)
  void parametersPickOneOverload() {
    assertThat(runs(row -> new Orders().put(row, 1))).isEqualTo(AS_A_WRITE);
    assertThat(runs(row -> new Orders().put(row))).isEqualTo(AS_NO_TOOL);
  }

  @ForkedTest(settings = RULES)
  void aTypeAloneCoversWhatAnAnnotationOnItWould() {
    assertThat(runs(new Whole()::open)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Whole()::internal)).isEqualTo(AS_NO_TOOL);
    assertThat(runs(unused -> send(new Whole().toString()))).isEqualTo(AS_NO_TOOL);
  }

  @ForkedTest(settings = RULES)
  void implementationsLambdasAndProxiesInheritARule() {
    Sender lambda = RuleCase::send;
    Sender client =
        (Sender)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Sender.class},
                (proxy, method, arguments) -> send(arguments[0]));

    assertThat(runs(new SmtpSender()::send)).isEqualTo(AS_A_WRITE);
    assertThat(runs(lambda::send)).isEqualTo(AS_A_WRITE);
    assertThat(runs(client::send)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new TextStore()::save)).isEqualTo(AS_A_WRITE);
  }

  @ForkedTest(settings = RULES)
  void aRuleForASubclassLeavesItsSiblingsAlone() {
    assertThat(runs(new Root()::inherited)).isEqualTo(AS_NO_TOOL);
    assertThat(runs(new Leaf()::inherited)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Leaf()::inheritedRead)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Root() {}::inherited)).isEqualTo(AS_NO_TOOL);
    assertThat(runs(new Root()::inheritedRead)).isEqualTo(AS_A_READ);
  }

  @ForkedTest(settings = RULES)
  void aRuleMayNameAnyClassOrAnInterfaceOfTheJdk() {
    LongConsumer sink = new Sink();

    assertThat(runs(new Orders()::publishEverywhere)).isEqualTo(AS_A_WRITE);
    assertThat(runs(text -> sink.accept(text.hashCode()))).isEqualTo(AS_A_WRITE);
  }

  @ForkedTest(settings = RULES)
  void theNarrowerRuleWinsAndThenTheNearer() {
    assertThat(runs(new Mixed()::update)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Mixed()::getOne)).isEqualTo(AS_A_READ);
    assertThat(runs(new Upper()::call)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Lower()::call)).isEqualTo(AS_A_READ);
    assertThat(Fork.log()).doesNotContain("matches both");
  }

  @ForkedTest(settings = RULES)
  void whereNeitherWinsTheMethodIsMutating() {
    assertThat(runs(new Tied()::getOrder)).isEqualTo(AS_A_WRITE);
    assertThat(Fork.log()).containsOnlyOnce("matches both").contains("Tied#*Order", "Tied#get*");
  }

  @ForkedTest(settings = RULES)
  void rulesWinOverAnnotations() {
    assertThat(runs(new Annotated()::read)).isEqualTo(AS_A_WRITE);
    assertThat(runs(new Annotated()::write)).isEqualTo(AS_A_READ);
    assertThat(runs(new Annotated()::named)).isEqualTo(AS_A_WRITE);
  }

  @ForkedTest(settings = RULES)
  void aToolRuleMatchesTheNameThatTheModelSees() throws Exception {
    Offered tools = new Offered();

    assertThat(runs(tools::open)).isEqualTo(AS_A_WRITE);
    assertThat(runs(tools::viaSpring)).isEqualTo(AS_A_WRITE);
    assertThat(runs(tools::viaMcp)).isEqualTo(AS_A_WRITE);
    assertThat(runs(tools::renamed)).isEqualTo(AS_NO_TOOL);
    assertThat(runs(tools::hinted)).isEqualTo(AS_NO_TOOL);
    assertThat(Fork.log()).contains("create_ticket").doesNotContain("not protected");
    assertThat(Offered.class.getDeclaredMethod("renamed", String.class).getModifiers())
        .matches(Modifier::isSynchronized);
  }

  @ForkedTest(settings = RULES)
  void aPatternDoesNotCatchTheProxyOfItsClass() {
    ProxyFactory factory = new ProxyFactory(new Proxied());
    factory.setProxyTargetClass(true);
    Proxied proxy = (Proxied) factory.getProxy();

    assertThat(runs(proxy::write)).isEqualTo(AS_A_WRITE);
    assertThat(Fork.log()).contains("write").doesNotContain("invoke", "CGLIB");
  }

  @ForkedTest(bothWays = true, settings = RULES)
  void aRetryAroundARuledWriteIsStopped() {
    RetryTemplate retry = RetryTemplate.builder().maxAttempts(3).noBackoff().build();

    assertThat(runs(order -> retry.execute(context -> new Orders().createOrder(order))))
        .isEqualTo(Fork.guarded() ? 1 : 15);
  }

  @ForkedTest(bothWays = true, settings = RULES)
  void aMethodOfAThirdPartysJarIsGuarded() throws Exception {
    File file = File.createTempFile("holdfire", ".txt");
    try {
      FileUtils.writeStringToFile(file, "a", UTF_8, false);
      FileUtils.writeStringToFile(file, "a", UTF_8, true);
      FileUtils.writeStringToFile(file, "b", UTF_8, true);

      assertThat(file).hasContent(Fork.guarded() ? "ab" : "aab");
    } finally {
      Files.delete(file.toPath());
    }
  }

  @ForkedTest(bothWays = true, settings = RULES)
  void soIsOneCompiledForJava1() {
    MutableInt sum = new MutableInt();
    sum.add(1);
    sum.add(1);
    sum.add(10);

    assertThat(sum.intValue()).isEqualTo(Fork.guarded() ? 11 : 12);
  }

  static class Orders {
    public String createOrder(String order) {
      return send(order);
    }

    static void createAll(String orders) {
      send(orders);
    }

    private void createDraft(String order) {
      send(order);
    }

    private void audit(String order) {
      send(order);
    }

    public void recreate(String order) {
      send(order);
    }

    void put(String row) {
      send(row);
    }

    void put(String row, int version) {
      send(row + version);
    }

    void publishEverywhere(String news) {
      send(news);
    }
  }

  static class Whole {
    public void open(String door) {
      send(door);
    }

    void internal(String door) {
      send(door);
    }

    @Override
    public String toString() {
      return send("text");
    }
  }

  interface Sender {
    void send(String text);
  }

  static class SmtpSender implements Sender {
    @Override
    public void send(String text) {
      RuleCase.send(text);
    }
  }

  interface Store<T> {
    void save(T value);
  }

  static class TextStore implements Store<String> {
    @Override
    public void save(String value) {
      send(value);
    }
  }

  static class Sink implements LongConsumer {
    @Override
    public void accept(long value) {
      send(value);
    }
  }

  static class Root {
    public void inherited(String text) {
      send(text);
    }

    @ReadOnly
    public void inheritedRead(String text) {
      send(text);
    }
  }

  static class Leaf extends Root {}

  static class Mixed {
    public void update(String row) {
      send(row);
    }

    public void getOne(String row) {
      send(row);
    }
  }

  static class Tied {
    public void getOrder(String order) {
      send(order);
    }
  }

  static class Upper {
    public void call(String text) {
      send(text);
    }
  }

  static class Lower extends Upper {
    @Override
    public void call(String text) {
      send("lower " + text);
    }
  }

  static class Annotated {
    @ReadOnly
    void read(String text) {
      send(text);
    }

    @Mutating
    void write(String text) {
      send(text);
    }

    @ReadOnly(name = "renamed")
    void named(String text) {
      send(text);
    }
  }

  static class Offered {
    @Tool(name = "create_ticket")
    void open(String title) {
      send(title);
    }

    @org.springframework.ai.tool.annotation.Tool(name = "spring_write")
    void viaSpring(String title) {
      send(title);
    }

    @McpTool(name = "mcp_write")
    void viaMcp(String title) {
      send(title);
    }

    @McpTool
    void hinted(String title) {
      send(title);
    }

    @Tool(name = "another")
    synchronized void renamed(String title) {
      send(title);
    }

    @Tool
    native void flash(String device);
  }

  public static class Proxied {
    public void write(String text) {
      send(text);
    }
  }
}
