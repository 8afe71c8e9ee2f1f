-- CreateEnum
CREATE TYPE "ImportState" AS ENUM ('STAGING', 'DONE', 'UNDONE');

-- DropIndex
DROP INDEX "Replicate_labelCode_key";

-- AlterTable
ALTER TABLE "Experiment" ADD COLUMN     "staging" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Observation" ADD COLUMN     "importId" INTEGER;

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "leafRows" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "columns" JSONB NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SnapshotPage" (
    "id" SERIAL NOT NULL,
    "snapshotId" INTEGER NOT NULL,
    "level" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "cells" TEXT NOT NULL,

    CONSTRAINT "SnapshotPage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ScoreImport" (
    "id" SERIAL NOT NULL,
    "experimentId" INTEGER NOT NULL,
    "fileName" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "state" "ImportState" NOT NULL DEFAULT 'STAGING',
    "readings" INTEGER NOT NULL,
    "reliesOn" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "undoneBy" TEXT,

    CONSTRAINT "ScoreImport_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Snapshot_experimentId_key_key" ON "Snapshot"("experimentId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "SnapshotPage_snapshotId_level_number_key" ON "SnapshotPage"("snapshotId", "level", "number");

-- CreateIndex
CREATE INDEX "ScoreImport_experimentId_idx" ON "ScoreImport"("experimentId");

-- CreateIndex
CREATE INDEX "Observation_importId_idx" ON "Observation"("importId");

-- CreateIndex
CREATE UNIQUE INDEX "Replicate_labelCode_inoculationId_key" ON "Replicate"("labelCode", "inoculationId");

-- AddForeignKey
ALTER TABLE "Snapshot" ADD CONSTRAINT "Snapshot_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotPage" ADD CONSTRAINT "SnapshotPage_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScoreImport" ADD CONSTRAINT "ScoreImport_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Observation" ADD CONSTRAINT "Observation_importId_fkey" FOREIGN KEY ("importId") REFERENCES "ScoreImport"("id") ON DELETE SET NULL ON UPDATE CASCADE;
