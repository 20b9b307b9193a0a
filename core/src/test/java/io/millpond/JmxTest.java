package io.millpond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Set;
import javax.management.Attribute;
import javax.management.AttributeNotFoundException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmxTest {
    private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
    private static final Lifecycle<Object> OBJECTS = Lifecycle.of(Object::new, object -> {});

    private Set<ObjectName> before;

    @BeforeEach
    void noteTheBeans() throws JMException {
        before = beans();
    }

    @AfterEach
    void noBeanOutlivesItsPool() throws JMException {
        assertThat(beans()).isSubsetOf(before);
    }

    @Test
    void aPoolHasNoBeanByDefault() throws Exception {
        try (Pool<Object> pool = Pool.open(OBJECTS)) {
            assertThat(beans()).isSubsetOf(before);
        }
    }

    @Test
    void attributesShowThePool() throws Exception {
        ObjectName bean = nameOf("orders");
        try (Pool<Object> pool = open("orders", 3);
                Lease<Object> lease = pool.acquire()) {
            assertThat(SERVER.getAttributes(bean, new String[] {"Total", "Active", "Idle", "Acquired", "Unknown"}))
                    .containsExactly(
                            new Attribute("Total", 3),
                            new Attribute("Active", 1),
                            new Attribute("Idle", 2),
                            new Attribute("Acquired", 1L));
            assertThat((String[]) SERVER.invoke(bean, "loans", null, null))
                    .singleElement()
                    .asString()
                    .startsWith(Thread.currentThread().getName() + " for ");
        }
    }

    @Test
    void everyAttributeHasTheTypeThatItDeclares() throws Exception {
        ObjectName bean = nameOf("orders");
        try (Pool<Object> pool = open("orders", 1)) {
            MBeanAttributeInfo[] attributes = SERVER.getMBeanInfo(bean).getAttributes();
            assertThat(attributes).isNotEmpty();
            for (MBeanAttributeInfo attribute : attributes) {
                Class<?> boxed = SERVER.getAttribute(bean, attribute.getName()).getClass();
                assertThat(MethodType.methodType(boxed).unwrap().returnType().getName())
                        .as(attribute.getName())
                        .isEqualTo(attribute.getType());
            }
        }
    }

    @Test
    void operationsManageThePool() throws Exception {
        ObjectName bean = nameOf("orders");
        try (Pool<Object> pool = open("orders", 1)) {
            Object first = pool.use(object -> object);
            invoke(bean, "refresh");
            Object second = pool.use(object -> object);
            assertThat(second).isNotSameAs(first);

            invoke(bean, "resize", 2, 7);
            assertThat(pool.config().minIdle()).isEqualTo(2);
            assertThat(SERVER.getAttribute(bean, "MaxSize")).isEqualTo(7);

            invoke(bean, "suspend");
            assertThat(pool.tryAcquire()).isNull();
            assertThat(SERVER.getAttribute(bean, "Problem")).isEqualTo("suspended");

            invoke(bean, "resume");
            pool.acquire().close();
            assertThat(SERVER.getAttribute(bean, "Healthy")).isEqualTo(true);
        }
    }

    @Test
    void badRequestsAreRefusedAndChangeNothing() throws Exception {
        ObjectName bean = nameOf("orders");
        try (Pool<Object> pool = open("orders", 3)) {
            assertThatThrownBy(() -> invoke(bean, "resize", 5, 2)).hasMessageContaining("minIdle");
            assertThatThrownBy(() -> invoke(bean, "resize", 1, "two")).hasMessageContaining("maxSize");
            assertThatThrownBy(() -> invoke(bean, "resize", 1)).isInstanceOf(ReflectionException.class);
            assertThatThrownBy(() -> invoke(bean, "close")).isInstanceOf(ReflectionException.class);
            assertThatThrownBy(() -> SERVER.getAttribute(bean, "Unknown"))
                    .isInstanceOf(AttributeNotFoundException.class);
            assertThatThrownBy(() -> SERVER.setAttribute(bean, new Attribute("MaxSize", 9)))
                    .hasMessageContaining("resize");
            assertThat(pool.stats().maxSize()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,type=Other", "db:5432", "*", "what?", "say \"hi\"", "back\\slash", "naïve"})
    void anyNameStaysText(String name) throws Exception {
        try (Pool<Object> pool = open(name, 1)) {
            assertThat(beans())
                    .filteredOn(bean -> !before.contains(bean))
                    .singleElement()
                    .satisfies(bean -> {
                        assertThat(bean.getKeyPropertyList()).containsOnlyKeys("type", "name");
                        assertThat(ObjectName.unquote(bean.getKeyProperty("name")))
                                .isEqualTo(name);
                    });
        }
    }

    @Test
    void poolsOfOneNameEachHaveTheirOwnBean() throws Exception {
        ObjectName secondBean = new ObjectName(nameOf("twin") + ",instance=2");
        try (Pool<Object> first = open("twin", 1);
                Pool<Object> second = open("twin", 2)) {
            assertThat(SERVER.getAttribute(nameOf("twin"), "MaxSize")).isEqualTo(1);
            first.close();
            assertThat(SERVER.isRegistered(nameOf("twin"))).isFalse();
            assertThat(SERVER.getAttribute(secondBean, "MaxSize")).isEqualTo(2);
        }
    }

    @Test
    void aDrainingPoolStaysVisibleUntilItsLastLoanEnds() throws Exception {
        Pool<Object> pool = open("orders", 1);
        try (Lease<Object> lease = pool.acquire()) {
            pool.close();
            assertThat(SERVER.getAttribute(nameOf("orders"), "Active")).isEqualTo(1);
        }
        pool.shutdown().get();
        assertThat(SERVER.isRegistered(nameOf("orders"))).isFalse();
    }

    @Test
    void aPoolThatFailsToOpenLeavesNoBean() throws Exception {
        Lifecycle<AutoCloseable> refused = Lifecycle.of(() -> {
            throw new IOException("refused");
        });
        assertThatThrownBy(() -> Pool.open(refused, config("orders", 1))).isInstanceOf(PoolUnavailableException.class);
        assertThat(SERVER.isRegistered(nameOf("orders"))).isFalse();
    }

    @Test
    void aKeyedPoolIsOneBean() throws Exception {
        try (KeyedPool<String, Object> pool = KeyedPool.open(key -> OBJECTS, config("hosts", 1), 10);
                Lease<Object> a = pool.acquire("a");
                Lease<Object> b = pool.acquire("b")) {
            assertThat(beans()).filteredOn(bean -> !before.contains(bean)).containsExactly(nameOf("hosts"));
            assertThat(SERVER.getAttribute(nameOf("hosts"), "Active")).isEqualTo(2);
        }
    }

    private static Pool<Object> open(String name, int size) {
        return Pool.open(OBJECTS, config(name, size));
    }

    private static PoolConfig config(String name, int size) {
        return PoolConfig.fixed(size).toBuilder().name(name).jmx(true).build();
    }

    private static void invoke(ObjectName bean, String operation, Object... arguments) throws JMException {
        SERVER.invoke(
                bean,
                operation,
                arguments,
                Arrays.stream(arguments).map(any -> "int").toArray(String[]::new));
    }

    private static ObjectName nameOf(String pool) throws JMException {
        return new ObjectName("io.millpond:type=Pool,name=\"" + pool + "\"");
    }

    private static Set<ObjectName> beans() throws JMException {
        return SERVER.queryNames(new ObjectName("io.millpond:*"), null);
    }
}
