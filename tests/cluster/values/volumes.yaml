# Volumes. generator.rs describes the format.
- in: [{volumes: [{name: X, mountPath: /v, emptyDir: {}}]}]
  good: [a, 1-a, a^63]
  bad: ["", Data, a.b, a_b, a^64]
- in: [{volumes: [{name: v, mountPath: X, emptyDir: {}}]}]
  good: [/data, /etc/a b/c.conf, /data/]
  borderline: [/, data, "/a:b", /a/../b]
  bad: ["", [/a]]
- in: [{volumes: [{name: v, mountPath: /v, subPath: X, emptyDir: {}}]}]
  good: [a, a/b.conf, ..a, ""]
  bad: [/a, .., a/../b]
- in: [{volumes: X}]
  good: [[], [{name: a, mountPath: /a}], [{name: a, mountPath: /a, readOnly: true, emptyDir: {}}, {name: b, mountPath: /a/b, readOnly: false, emptyDir: {}}]]
  borderline: [[{name: a, emptyDir: {}}], [{name: a, mountPath: /a, emptyDir: {}}, {name: a, mountPath: /b, emptyDir: {}}]]
  bad:
    - [{mountPath: /a, emptyDir: {}}]
    - [{name: a, mountPath: /a, emptyDir: {}}, {name: b, mountPath: /a, emptyDir: {}}]
    - [{name: a, mountPath: /a, emptyDir: {}}, {name: a, mountPath: /b, secret: {secretName: b}}]
    - {a: {mountPath: /a, emptyDir: {}}}
- in: [{volumes: [X], security: {profile: restricted}}]
  recent: [{name: v, mountPath: /v, emptyDir: {}}, {name: v, mountPath: /v, persistentVolumeClaim: {claimName: a}}]
  bad: [{name: v, mountPath: /v, hostPath: {path: /a}}, {name: v, mountPath: /v, nfs: {server: a, path: /a}}]
- in: [{volumes: [X]}]
  good:
    - {name: v, mountPath: /v, emptyDir: {}}
    - {name: v, mountPath: /v, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: v, mountPath: /v, configMap: {name: a.b, optional: true, defaultMode: 511, items: [{key: a.conf, path: dir/a..b, mode: 0}]}}
    - {name: v, mountPath: /v, secret: {secretName: tls, defaultMode: 256}}
    - {name: v, mountPath: /v, persistentVolumeClaim: {claimName: data, readOnly: true}}
    - {name: v, mountPath: /v, hostPath: {path: /var/run/a.sock, type: Socket}}
    - {name: v, mountPath: /v, hostPath: {path: /data, type: ""}}
    - {name: v, mountPath: /v, nfs: {server: nfs.example.com, path: /exports}}
    - {name: v, mountPath: /v, csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {class: a}, nodePublishSecretRef: {name: a}}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}, {path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: b}}, {downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}]}}
    - {name: v, mountPath: /v, gcePersistentDisk: {pdName: a, partition: 255}}
    - {name: v, mountPath: /v, awsElasticBlockStore: {volumeID: vol-1}}
    - {name: v, mountPath: /v, azureFile: {secretName: a, shareName: b}}
    - {name: v, mountPath: /v, azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd", cachingMode: None}}
    - {name: v, mountPath: /v, cephfs: {monitors: [a]}}
    - {name: v, mountPath: /v, fc: {targetWWNs: [a], lun: 0}}
    - {name: v, mountPath: /v, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 0}}
    - {name: v, mountPath: /v, rbd: {monitors: [a], image: b}}
    - {name: v, mountPath: /v, flexVolume: {driver: example.com/a}}
  recent:
    - {name: v, mountPath: /v, projected: {sources: [{serviceAccountToken: {path: token, audience: vault, expirationSeconds: 600}}]}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {metadata: {labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}}}}
  borderline:
    - {name: v, mountPath: /v, emptyDir: null}
    - {name: v, mountPath: /v, emptyDir: {medium: HugePages-2Mi}}
    - {name: v, mountPath: /v, hostPath: {path: data}}
    - {name: v, mountPath: /v, projected: {}}
    - {name: v, mountPath: /v, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {serviceAccountToken: {path: a}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a, path: a}, {key: b, path: a}]}}
    - {name: v, mountPath: /v, image: {reference: "data:1.0.0"}}
    - {name: v, mountPath: /v, gitRepo: {repository: a, directory: ../b}}
    - {name: v, mountPath: /v, glusterfs: {endpoints: "", path: a}}
    - {name: v, mountPath: /v, flocker: {}}
    - {name: v, mountPath: /v, flocker: {datasetName: a/b}}
    - {name: v, mountPath: /v, fc: {wwids: []}}
    - {name: v, mountPath: /v, emptyDir: {medium: HugePagesLarge}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: VolumeSnapshot, name: a}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: A}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, selector: {matchLabels: {a: b c}}}}}}
    - {name: v, mountPath: /v, storageos: {}}
    - {name: v, mountPath: /v, scaleIO: {gateway: a, system: b, secretRef: {name: c}}}
    - {name: v, mountPath: /v, cinder: {volumeID: a, secretRef: {}}}
  bad:
    - {name: v, mountPath: /v, emptyDir: {}, secret: {secretName: a}}
    - {name: v, mountPath: /v, emptydir: {}}
    - {name: v, mountPath: /v, emptyDir: {medium: memory}}
    - {name: v, mountPath: /v, configMap: {}}
    - {name: v, mountPath: /v, configMap: a}
    - {name: v, mountPath: /v, configMap: {name: A}}
    - {name: v, mountPath: /v, configMap: {name: a, defaultMode: 644}}
    - {name: v, mountPath: /v, configMap: {name: a, defaultMode: -1}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: "", path: a}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a, path: ""}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a, path: /a}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a, path: a/../b}]}}
    - {name: v, mountPath: /v, configMap: {name: a, items: [{key: a, path: ..a}]}}
    - {name: v, mountPath: /v, secret: {}}
    - {name: v, mountPath: /v, secret: {name: a}}
    - {name: v, mountPath: /v, secret: {secretName: ""}}
    - {name: v, mountPath: /v, secret: {secretName: a, items: [{key: a, path: a, mode: 512}]}}
    - {name: v, mountPath: /v, persistentVolumeClaim: {}}
    - {name: v, mountPath: /v, persistentVolumeClaim: {claimName: ""}}
    - {name: v, mountPath: /v, hostPath: {}}
    - {name: v, mountPath: /v, hostPath: {path: ""}}
    - {name: v, mountPath: /v, hostPath: {path: /a/../b}}
    - {name: v, mountPath: /v, hostPath: {path: /a, type: directory}}
    - {name: v, mountPath: /v, nfs: {server: a}}
    - {name: v, mountPath: /v, nfs: {server: "", path: /a}}
    - {name: v, mountPath: /v, nfs: {server: a, path: exports}}
    - {name: v, mountPath: /v, csi: {}}
    - {name: v, mountPath: /v, csi: {driver: a_b}}
    - {name: v, mountPath: /v, csi: {driver: a^64}}
    - {name: v, mountPath: /v, csi: {driver: a, nodePublishSecretRef: {}}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: a}]}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: /a, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: status.podIP}}]}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: a, resourceFieldRef: {resource: limits.cpu}}]}}
    - {name: v, mountPath: /v, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}, resourceFieldRef: {containerName: main, resource: limits.cpu}}]}}
    - {name: v, mountPath: /v, projected: {defaultMode: 777, sources: []}}
    - {name: v, mountPath: /v, projected: {sources: [{secret: {}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{secret: {name: a}, configMap: {name: b}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: b, items: [{key: b, path: a}]}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 599}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{serviceAccountToken: {path: token, expirationSeconds: 4294967297}}]}}
    - {name: v, mountPath: /v, projected: {sources: [{serviceAccountToken: {path: ../token}}]}}
    - {name: v, mountPath: /v, ephemeral: {}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [RWO], resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany], resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], volumeMode: block, resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], storageClassName: Fast, resources: {requests: {storage: 1Gi}}}}}}
    - {name: v, mountPath: /v, gcePersistentDisk: {pdName: a, partition: 256}}
    - {name: v, mountPath: /v, awsElasticBlockStore: {volumeID: ""}}
    - {name: v, mountPath: /v, azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd", cachingMode: none}}
    - {name: v, mountPath: /v, cephfs: {monitors: []}}
    - {name: v, mountPath: /v, fc: {}}
    - {name: v, mountPath: /v, iscsi: {targetPortal: a, iqn: a, lun: 0}}
    - {name: v, mountPath: /v, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 256}}
  left:
    - {name: v, mountPath: /v, projected: {sources: [{clusterTrustBundle: {name: a, path: a}}]}}
    - {name: v, mountPath: /v, quobyte: {registry: a, volume: b}}
    - {name: v, mountPath: /v, flexVolume: {driver: a, options: {kubernetes.io/a: b}}}
