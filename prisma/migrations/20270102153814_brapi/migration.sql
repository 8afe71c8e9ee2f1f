-- CreateTable
CREATE TABLE "PostedScore" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "replicateId" INTEGER NOT NULL,
    "leaf" INTEGER NOT NULL,
    "whole" BOOLEAN NOT NULL,
    "dpi" INTEGER,
    "measure" TEXT NOT NULL,
    "value" DOUBLE PRECISION,
    "remarks" JSONB NOT NULL,

    CONSTRAINT "PostedScore_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PostedPhoto" (
    "id" SERIAL NOT NULL,
    "replicateId" INTEGER NOT NULL,
    "details" JSONB NOT NULL,
    "imageId" INTEGER,

    CONSTRAINT "PostedPhoto_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "PostedScore_key_key" ON "PostedScore"("key");

-- CreateIndex
CREATE INDEX "PostedScore_replicateId_idx" ON "PostedScore"("replicateId");

-- AddForeignKey
ALTER TABLE "PostedScore" ADD CONSTRAINT "PostedScore_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PostedPhoto" ADD CONSTRAINT "PostedPhoto_replicateId_fkey" FOREIGN KEY ("replicateId") REFERENCES "Replicate"("id") ON DELETE CASCADE ON UPDATE CASCADE;
