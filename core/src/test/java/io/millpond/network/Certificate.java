package io.millpond.network;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for {@link #HOST} and 127.0.0.1, made once for each test run. */
public final class Certificate {
    public static final String HOST = "service.test";

    private static final String PASSWORD = "test-only";
    private static final String ALIAS = "server";
    private static final KeyStore STORE = generate();

    private Certificate() {}

    /** A new context that presents the certificate and trusts nothing else. */
    public static SSLContext context() throws GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(STORE, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(STORE);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    /** Writes the certificate and its key to one PEM file. */
    public static Path writePem(Path folder) throws IOException, GeneralSecurityException {
        return Files.writeString(
                folder.resolve("server.pem"),
                pem("CERTIFICATE", STORE.getCertificate(ALIAS).getEncoded())
                        + pem(
                                "PRIVATE KEY",
                                STORE.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded()));
    }

    private static String pem(String label, byte[] content) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    private static KeyStore generate() {
        try {
            Path folder = Files.createTempDirectory("millpond-tls");
            Path file = folder.resolve("server.p12");
            String keytool =
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            Process process = new ProcessBuilder(
                            keytool,
                            "-genkeypair",
                            "-keyalg",
                            "EC",
                            "-alias",
                            ALIAS,
                            "-dname",
                            "CN=test",
                            "-ext",
                            "san=dns:" + HOST + ",ip:127.0.0.1",
                            "-storepass",
                            PASSWORD,
                            "-keystore",
                            file.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (process.waitFor() != 0) {
                throw new IOException("keytool failed");
            }
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            Files.delete(file);
            Files.delete(folder);
            return store;
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException("Cannot make a test certificate", e);
        }
    }
}
